import { expect, test } from 'vitest';
import released from './golden/exports-0.1.0.json' with { type: 'json' };

test.for(Object.entries(released))(
  '%s exports every value that it did in release 0.1.0',
  { timeout: 60_000 },
  async ([entry, names]) => {
    const exported = await import(entry);

    expect(names.filter((name) => exported[name] === undefined)).toEqual([]);
  },
);
