import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ClusterError } from '../cluster/cluster.js';

/** A `kubectl proxy` that only this user can reach. It does not keep this process alive, and ends with it. */
export interface Proxy {
  /** Rejects if kubectl does not start. */
  readonly address: Promise<{ socketPath?: string; host?: string; port?: number; prefix: string }>;
  /** What kubectl has complained of. */
  errors(): string[];
  isRunning(): boolean;
  stop(): void;
}

/** Log lines and warnings. */
const NOT_AN_ERROR = /^(?:[IWE]\d{4} \d\d:|Warning: |\s*$)/;
const LISTENING = /Starting to serve on (.*)\n/;

const HINTS: readonly (readonly [RegExp, string])[] = [
  [/Unauthorized|provide credentials|getting credentials/, 'Log in to the cluster again.'],
  [/cannot impersonate/, 'Leave out --as and --as-group, or ask for the right to impersonate.'],
  [/:8080: /, 'No cluster is configured: give --kubeconfig, or set KUBECONFIG.'],
];
const GENERAL_HINT = 'See that the cluster is running, and that --kubeconfig and --context name it.';

/** Says what went wrong in kubectl's words, and what to do in ours. */
export function failureOf(errors: readonly string[]): ClusterError {
  const said =
    errors
      .slice(0, 3)
      .join(' ')
      .replace(/^error: /, '') || 'it gave no reason';
  const hint = HINTS.find(([pattern]) => pattern.test(said))?.[1] ?? GENERAL_HINT;
  return new ClusterError(`kubectl failed: ${said.replace(/(?<![.?])$/, '.')}\n${hint}`);
}

/** Ends kubectl however this process ends, since that closes the guard's input. */
function guard(pid: number, folder = ''): ChildProcess {
  const script = 'read _; kill -9 "$1"; rm -rf "$2"';
  const shell = spawn('/bin/sh', ['-c', script, 'sh', String(pid), folder], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  // Where there is no such shell, on Windows or in a bare container, the system ends kubectl with this process.
  shell.on('error', () => {}).unref();
  return shell;
}

export function startProxy(connectionFlags: readonly string[]): Proxy {
  // Node has no Unix sockets on Windows. There the port is on loopback, and serves only under a secret path.
  const folder = process.platform === 'win32' ? undefined : mkdtempSync(join(tmpdir(), 'linkerd-render-'));
  const socketPath = folder && join(folder, 'api');
  const prefix = folder ? '' : `/${randomUUID()}`;
  const listening = socketPath ? [`--unix-socket=${socketPath}`] : ['--port=0', `--api-prefix=${prefix}/`];
  // kubectl's own --request-timeout would stop it from finding the cluster that it runs in.
  const flags = [...listening, '--append-server-path', '--reject-paths=^$', ...connectionFlags];
  const child = spawn('kubectl', ['proxy', ...flags], { stdio: ['ignore', 'pipe', 'pipe'] });
  const shell = child.pid ? guard(child.pid, folder) : undefined;

  let [output, notices, isRunning] = ['', '', true];
  const errors = (): string[] => notices.split(/\r?\n/).filter((line) => !NOT_AN_ERROR.test(line));
  function stop(): void {
    isRunning = false;
    shell?.kill('SIGKILL');
    child.kill('SIGKILL');
    if (folder) rmSync(folder, { recursive: true, force: true });
  }

  const address: Proxy['address'] = new Promise((resolve, reject) => {
    child.stderr.setEncoding('utf8').on('data', (text: string) => (notices += text));
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      const place = LISTENING.exec((output += text))?.[1];
      if (place === undefined) return;
      resolve(socketPath ? { socketPath, prefix } : { host: '127.0.0.1', port: Number(place.split(':')[1]), prefix });
    });
    child.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      const reason = code === 'ENOENT' ? 'it is not on PATH' : message;
      const advice = 'Install it: https://kubernetes.io/docs/tasks/tools/';
      reject(new ClusterError(`kubectl cannot be run: ${reason}.\n${advice}`, true));
    });
    child.on('close', () => {
      stop();
      reject(failureOf(errors()));
    });
  });
  for (const handle of [child, child.stdout as Socket, child.stderr as Socket]) handle.unref();
  return { address, errors, isRunning: () => isRunning, stop };
}
