import { HELP as AGENT_HELP } from '../../apps/agent/src/standalone/help.ts';
import { helpPages } from '../../apps/cli/scripts/help-pages.ts';

export function commandsReference(): string {
  const pages = [...helpPages(), { name: 'configmapset-agent', text: AGENT_HELP }];
  const sections = pages.map(({ name, text }) => `## ${name}\n\n\`\`\`text\n${text.trim()}\n\`\`\``);
  return `# Commands

What \`--help\` prints. [Install](../install.md#the-plugin) says how to get the plugin.

${sections.join('\n\n')}
`;
}
