// What `--help` says beyond each command's flags. The manual's reference is made from the same text.

export const GENERAL_HELP = `
A set is named by its own name or by its workload's, as deploy/web, sts/db or ds/agent. A revision is named by its
customVersion, its id, the first four or more digits of that, or its number in history.

Exit codes: 0 yes, 1 no (failed, differs, has faults), 2 error, 3 timed out.

A pipe gets no colour, and nothing is cut there. NO_COLOR turns colour off, and FORCE_COLOR on.

It connects as kubectl does, with these differences: it does not try localhost:8080; it sends credentials to an
http:// server if the cluster has insecure-skip-tls-verify; with a pod's service account it uses no proxy; it reads no
kuberc, and saves no refreshed oidc token. Before Node 22.15, name the machine's CAs in NODE_EXTRA_CA_CERTS.`;

const STEERS = 'Needs get and patch on configmapsets.';

/** By command. */
export const COMMAND_HELP: Readonly<Record<string, string>> = {
  status: `States, and what --watch does at each:
  Pending      the controller has yet to see the latest spec, source, template or annotation; waits
  Progressing  pods are moving or soaking, or wait for a preflight, a gate or a window; waits
  Paused       updateStrategy.paused is set; waits
  RollingBack  the revision has failed, and pods are on their way back; waits
  Complete     every pod has the revision, or there are none; exits 0, also while the revision bakes
  Holding      a partition or batchPartition holds the rest back, as the spec asks; exits 0
  Failed       the revision has failed, and the pods are at rest; exits 1
  Stalled      nothing moves until somebody acts; exits 1

A pod's phase:
  Stable, Outdated                it serves the current revision, or an older or abandoned one
  Preparing, Returning            it waits for a lifecycle hook before its update, or for that or its probes after it
  Draining, Drained, Restarting, Evicting
                                  it is being taken out of service, restarted or replaced
  Publishing                      its agent has yet to confirm the update
  Soaking, Gated                  it is the canary, or waits for the canary in a release
  Updated, Verified               it has the update; verify has proved that
  Failed                          it has given the update up
  Starting, Unready, Unscheduled  it is not Ready, for a reason of its own
  Uninjected                      it has no agent, or is adopted and reads the originals

More than 40 pods are grouped, the failures first. For a failed revision it prints the app's last 15 lines, or the
answer of the hook or check, and the diff from the revision before. With -o that is the field cause.

Needs get, list and watch on configmapsets. It leaves out what it may not read: pods (list, watch), sources (get),
the app's output (get on pods/log, and on the ConfigMap or Secret SET-cms-last-lines), and a hook's answer (create on
pods/exec, and kubectl on PATH).`,
  history: `A revision is marked failed, or skipped if a rollout went past it, until it becomes current.

Needs list on controllerrevisions.`,
  diff: `It compares the files as pods get them. Of a Secret it names the keys that differ, and reads no value. With -f, a
source is taken from the input if it is there, and else from the cluster. For the rest of a spec, use kubectl diff.

Needs list on controllerrevisions, and get on the ConfigMaps.`,
  doctor: `Each problem comes with its remedy. A check that your rights do not allow is marked ?, and is no failure.

For all checks it needs list on deployments, statefulsets, daemonsets and events, and get on pods and pods/log; and
outside the namespace, list on mutatingwebhookconfigurations and the control plane's endpointslices.`,
  presets: "To show the chart's own too, it needs list on deployments in all namespaces.",
  pause: `Sets updateStrategy.paused. A rollback still runs, and so does a Rollout that has begun. ${STEERS}`,
  resume: STEERS,
  promote: `Without --now it changes the spec, so the next rollout has no partition unless your manifest sets it again.
--now writes an annotation, and skips the canary and metrics too. It keeps maxUnavailable, disruption budgets, a
preflight that can run, the rollback, and without --full a pause and a partition.

${STEERS}`,
  abort: `It does nothing to a revision that has completed: use undo for that. ${STEERS}`,
  retry: `It also gives a pod that has failed its update another try. ${STEERS}`,
  undo: `Sets targetRevisionName, so new content is stored and does not roll out until unpin. Without --to-revision it goes
to the current revision during a rollout, and else to the last before that which has not failed or been skipped.
It is a rollout like any other, with its canary. To stop a bad revision at once, use abort.

Needs get and patch on configmapsets, and list on controllerrevisions.`,
  unpin: STEERS,
  create: `The default effect is ReStart, or PostHook with --signal or --post. For nginx, haproxy, prometheus and caddy,
--signal brings the preset's signal and proof. A file that is not UTF-8 goes into binaryData. --dry-run prints the
manifest, and needs no cluster.`,
  try: `It runs the set's preflight, or the command after --. With neither, the app starts as usual, with its credentials.
It exits with 2 if the pod cannot be created or started. The pod and its temporary ConfigMaps and Secrets are deleted
at the end, or by the controller after two hours. A set's own file can have at most 1 MiB here.

Needs create, get and delete on pods; those and patch on configmaps, and on secrets if you change one; and get on
pods/log and the workload.`,
  lint: `It checks each set, and injects each workload or pod of the input as admission would. ConfigMaps in the input serve
as sources. Input with no set is an error. It does not check adopted workloads, or see what other injectors add.

Rules that depend on a cluster need kubectl apply --dry-run=server: a reused customVersion, an unknown
targetRevisionName, clashes with other sets, the agent's source, and the chart's allowed hosts and Prometheus.

As for kubectl, a manifest is UTF-8, or UTF-16 with a BOM.`,
};
