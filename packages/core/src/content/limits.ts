// docs/internals/content.md states each of these limits.

export const MAX_FINDINGS = 50;
/** Each costs the agent an inode and a link in each update. */
export const MAX_FILES = 10_000;
export const MAX_DEPTH = 64;
/** In one file or one part of a profile, with aliases expanded. */
export const MAX_VALUES = 100_000;
/** Of a text that is parsed. It is all that a ConfigMap holds. */
export const MAX_PARSED_BYTES = 1024 * 1024;
/** Scalars, punctuation and runs of space in one YAML text: the parser's memory grows with these, not with bytes. */
export const MAX_YAML_TOKENS = 500_000;
export const MAX_ALIASES = 10_000;

export const MAX_SUBSCHEMAS = 5_000;
/** Of `$ref`, `allOf` and the like, one inside the other. It keeps their count within the stack. */
export const MAX_REF_CHAIN = 256;
export const MAX_PATTERN_LENGTH = 2_048;
export const MAX_RULES = 256;
export const MAX_RULE_LENGTH = 4_096;
/** For all the rules that judge one file. A call or a turn of a loop costs 1, and so do 16 characters of operand. */
export const MAX_RULE_COST = 1_000_000;

export const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep`;
export const TOO_MANY_VALUES = `has more than ${MAX_VALUES} values`;
