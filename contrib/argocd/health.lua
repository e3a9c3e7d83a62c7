-- The health of a ConfigMapSet, for Argo CD. It uses no Lua library, so it needs no useOpenLibs.

local status = obj.status or {}

if obj.metadata.deletionTimestamp ~= nil then
  return { status = "Progressing", message = "Waiting for the last pod that uses it to go" }
end

-- The conditions speak of an older spec, or of none: observedGeneration starts at -1.
if status.observedGeneration == nil or status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Waiting for the controller to see this spec" }
end

local conditions = {}
for _, condition in ipairs(status.conditions or {}) do
  conditions[condition.type] = condition
end
local ready, stalled = conditions.Ready, conditions.Stalled

-- After a rollback the pods are well, but they do not run what Git asks for.
if stalled ~= nil and stalled.status == "True" then
  return { status = "Degraded", message = stalled.message }
end
if ready == nil then
  return { status = "Progressing", message = "Waiting for the controller to report" }
end
if ready.status == "True" then
  return { status = "Healthy", message = ready.message }
end
if ready.reason == "Paused" then
  return { status = "Suspended", message = ready.message }
end
return { status = "Progressing", message = ready.message }
