import { coversHost, hostsOf, type Identity, isValidAt, readBundle, validity, writeBundle } from './pem.ts';

export interface Policy {
  /** The DNS names and IP addresses at which the API server calls the webhooks. */
  hosts: string[];
  /** A certificate is renewed after two thirds of it. */
  lifetimeMs: number;
  /** How long every API server is given to see a new bundle. */
  settleMs: number;
  /** How long every replica is given to switch, before the old CA is dropped. */
  overlapMs: number;
}

export interface Observation {
  /** What the Secret holds, if that is whole. */
  stored: Identity | undefined;
  /** What this replica serves. */
  served: Identity | undefined;
  /** The `caBundle` of each webhook that exists. */
  bundles: (string | undefined)[];
  /** For how long `stored` and `bundles` have been as they are. */
  quietMs: number;
  now: number;
}

export interface Plan {
  /** Put a new identity in the Secret. */
  issue: { hosts: string[]; reason: string } | undefined;
  /** Put this `caBundle` on every webhook. */
  bundle: string | undefined;
  serve: Identity | undefined;
  /** Whether every webhook trusts `serve` already. */
  trusted: boolean;
  /** When time alone changes this plan. */
  recheckMs: number;
}

/**
 * A new identity goes first into the Secret, then into the bundles beside the old one, and only then into service.
 * Each replica keeps its own CA in the bundles, so none needs to know what the others serve.
 */
export function planCertificates(observation: Observation, policy: Policy): Plan {
  const { bundles, quietMs, now } = observation;
  const [stored, served] = [observation.stored, observation.served].map((identity) =>
    identity && isValidAt(identity.cert, now) && isValidAt(identity.ca, now) ? identity : undefined,
  );
  const authorities = bundles.map(readBundle);
  const isTrusted = (identity: Identity | undefined): boolean =>
    identity !== undefined && authorities.every((each) => each.includes(identity.ca));

  const maySwitch = isTrusted(stored) && (quietMs >= policy.settleMs || !isTrusted(served));
  const serve = maySwitch ? stored : served;
  const needed = [stored, serve].filter((identity) => identity !== undefined);

  let bundle: string | undefined;
  if (!needed.every(isTrusted)) {
    const others = authorities.flat().filter((ca) => now < validity(ca).to);
    bundle = writeBundle([...new Set([...needed.map(({ ca }) => ca), ...others])]);
  } else if (stored && stored.cert === served?.cert && quietMs >= policy.overlapMs) {
    const alone = writeBundle([stored.ca]);
    if (bundles.some((each) => each !== alone)) bundle = alone;
  }

  const waits = [policy.settleMs - quietMs, policy.overlapMs - quietMs, stored ? renewalTime(stored) - now : 0];
  return {
    issue: planIssue(stored, policy.hosts, now),
    bundle,
    serve,
    trusted: isTrusted(serve),
    recheckMs: Math.min(...waits.filter((ms) => ms > 0)),
  };
}

function planIssue(stored: Identity | undefined, hosts: string[], now: number): Plan['issue'] {
  if (!stored) return { hosts, reason: 'the Secret holds no valid certificate' };
  if (now >= renewalTime(stored)) return { hosts, reason: 'the certificate is due for renewal' };
  const missing = hosts.filter((host) => !coversHost(stored.cert, host));
  if (missing.length === 0) return undefined;
  // The old names stay, or replicas with different settings would replace each other's certificate without end.
  return { hosts: [...hostsOf(stored.cert), ...missing], reason: `the certificate lacks ${missing.join(', ')}` };
}

function renewalTime({ cert }: Identity): number {
  const { from, to } = validity(cert);
  return from + ((to - from) * 2) / 3;
}
