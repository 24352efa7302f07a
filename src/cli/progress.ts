import { fstatSync } from 'node:fs';
import { printStatus } from './output.js';

const FIRST_AFTER_MS = 500;
const EVERY_MS = 100;

interface Screen {
  readonly isTerminal: boolean;
  readonly now: () => number;
  readonly write: (text: string) => void;
}

// Asking node:tty would load Node's streams.
const standardError = (): Screen => ({
  isTerminal: fstatSync(2).isCharacterDevice(),
  now: Date.now,
  write: printStatus,
});

/** One line on a terminal that says how far a run has come. A short run shows nothing. */
export class Progress {
  private due: number;
  private isShown = false;

  constructor(private readonly screen = standardError()) {
    this.due = screen.isTerminal ? screen.now() + FIRST_AFTER_MS : Infinity;
  }

  show(fraction: number): void {
    if (this.screen.now() < this.due) return;
    this.screen.write(`${Math.round(fraction * 100)}% of the input`);
    this.due = this.screen.now() + EVERY_MS;
    this.isShown = true;
  }

  clear(): void {
    if (this.isShown) this.screen.write('');
  }
}
