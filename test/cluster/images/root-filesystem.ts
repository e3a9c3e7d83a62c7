import { chmod, copyFile, mkdir, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { libraryPath } from '../tools/debian.ts';
import { findProgram } from '../tools/path.ts';

/** An image's files, put together from programs of this machine. */
export class RootFilesystem {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  /** busybox with all its applets, the usual accounts and the usual folders. */
  async addBusybox(): Promise<void> {
    await this.addProgram('busybox', '/bin/busybox');
    const { stdout: applets } = await execa({ lines: true })`${join(this.#root, 'bin/busybox')} --list`;
    for (const applet of applets) if (applet !== 'busybox') await this.addLink(`/bin/${applet}`, 'busybox');
    await this.addLink('/usr/bin', '../bin');
    await this.addLink('/var/run', '../run');
    await this.addScratchFolders('/tmp', '/run');
    await this.addFile(
      '/etc/passwd',
      'root:x:0:0::/:/bin/sh\nwww-data:x:33:33::/:/bin/false\nnobody:x:65534:65534::/:/bin/false\n',
    );
    await this.addFile('/etc/group', 'root:x:0:\nwww-data:x:33:\nnogroup:x:65534:\n');
  }

  /** Copies a program from PATH, with its loader and the libraries that it needs. */
  async addProgram(name: string, path: string): Promise<void> {
    const source = findProgram(name);
    if (!source) throw new Error(`Cannot put ${name} into an image: it is not on PATH.`);
    await this.addCopy(source, path);
    // ldd fails on a static program, which needs nothing.
    const { stdout } = await execa({ reject: false, env: { LD_LIBRARY_PATH: libraryPath } })`ldd ${source}`;
    for (const [, library, file = ''] of stdout.matchAll(/^\s*(?:(\S+) => )?(\/.+) \(0x/gm)) {
      await this.addCopy(file, library ? join('/lib', library) : file);
    }
  }

  async addCopy(source: string, path: string): Promise<void> {
    await copyFile(source, await this.#place(path));
  }

  async addFile(path: string, content: string): Promise<void> {
    await writeFile(await this.#place(path), content);
  }

  async addLink(path: string, target: string): Promise<void> {
    await symlink(target, await this.#place(path));
  }

  /** Folders that any UID may write to. */
  async addScratchFolders(...paths: string[]): Promise<void> {
    for (const path of paths) {
      await mkdir(join(this.#root, path), { recursive: true });
      await chmod(join(this.#root, path), 0o1777);
    }
  }

  async #place(path: string): Promise<string> {
    const file = join(this.#root, path);
    await mkdir(dirname(file), { recursive: true });
    return file;
  }
}
