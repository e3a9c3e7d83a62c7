import { Command } from 'commander';
import { defineCommands } from '../src/program.ts';

/** What `--help` prints: for the plugin, and then for each command without the flags that all share. */
export function helpPages(): { name: string; text: string }[] {
  const program = new Command();
  defineCommands(program, () => Promise.resolve());
  return [program, ...program.commands].map((command) => {
    let text = '';
    command.configureHelp({ helpWidth: 120 }).configureOutput({ writeOut: (part) => (text += part) });
    command.outputHelp();
    return { name: command.name(), text };
  });
}
