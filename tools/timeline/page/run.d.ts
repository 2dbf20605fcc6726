// What manygpu-timeline puts into the page. Times are modelled microseconds.

interface SourceLine {
  file?: string;
  line?: number;
}

/** Where `called_from` is given, the line itself is in a header. */
interface Place extends SourceLine {
  called_from?: SourceLine;
}

/** All that is known of a slice, but for its time. */
interface Label {
  name: string;
  kind: string;
  args: Place & Record<string, unknown>;
}

/** Bit 0 of `holders` is the host, and bit g + 1 is GPU g. */
type PageEvent = [time: number, firstPage: number, pages: number, holders: number];

interface Allocation extends Place {
  name?: string;
  bytes: number;
  page_bytes: number;
  until: number;
  page_events: PageEvent[];
}

interface Finding {
  kind: string;
  message: string;
  diagnosis: string;
}

type FlowEnd = [lane: number, time: number];

/** The parts of a message or of a collective share an id. */
type SliceRecord = [start: number, length: number, label: number, id?: string];

/** What one process did. */
interface Run {
  job?: {id: string; process: number; processes: number};
  program: string;
  machine: string;
  gpus: number;
  end: number;
  lanes: {group: string; name: string; slices: SliceRecord[]}[];
  labels: Label[];
  flows: [call: FlowEnd, work: FlowEnd][];
  managed: Allocation[];
  mistakes: Finding[];
  advice: Finding[];
  /** By "file:line". */
  source: Record<string, string>;
}

/** A program that ran by itself is a job of one process. */
interface Job {
  /** At least one, in the order of their processes. */
  runs: Run[];
  /** For each process that is left out, why. */
  gaps: string[];
}
