// Stands in for undici, which does not load on Node 20. @kubernetes/client-node imports it for an HTTP client that
// packages/kube never calls.
function absent() {
  throw new Error("undici is not bundled: use the client of packages/kube, and not @kubernetes/client-node's");
}

export { absent as Agent, absent as fetch, absent as ProxyAgent };
