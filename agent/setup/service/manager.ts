/** What a service manager must start. */
export interface Job {
  command: string[];
  environment: Record<string, string>;
}

/** A system's way of keeping a user's program running. Commands are argument lists, run in order. */
export interface ServiceManager {
  file(): string;
  render(job: Job): string;
  /** Fails harmlessly when the service is not there. */
  stop(): string[];
  start(): string[][];
  /** Where its log is, and anything else worth knowing. */
  notes(): string[];
}
