export const HELP = `Tells an app when the files of its ConfigMap or Secret volumes have changed.

Usage: configmapset-agent --volume-dir DIR (--webhook-url URL | --signal NAME --process NAME | --exec COMMAND)

What to watch:
  --volume-dir DIR             A mounted volume. Repeatable.

How to tell the app (at least one; they run in this order):
  --webhook-url URL            A URL to call. Repeatable. user:password@ is sent as basic authentication.
  --webhook-method METHOD      Default: POST.
  --webhook-status-code CODE   The status that means success. Default: any 2xx. No redirect is followed.
  --process NAME               A process to signal. The pod needs shareProcessNamespace: true.
  --signal NAME                HUP (the default), USR1, USR2, INT, TERM, QUIT or WINCH, with or without SIG.
  --exec COMMAND               A program and its arguments, with quotes but no shell. Repeatable.

When it fails:
  --webhook-retries COUNT      How often a rejected change is tried, for every kind of hook. Default: 3.
                               -1 sets no limit. An app that is not there is tried until it is.
  --timeout SECONDS            The limit for one try. Default: 30.

Routes (/healthz, /readyz and metrics):
  --web.listen-address ADDR    [HOST]:PORT. Default: :9533.
  --web.telemetry-path PATH    Default: /metrics.

  --help, --version

Flags may have one dash, as for configmap-reload. With no flags the agent serves a ConfigMapSet,
and takes its settings from the CMS_* variables that injection sets.
`;
