/** The thread and frame that data is read from. */
export interface Place {
  thread: string;
  frame: number;
}
