/** Watches a count of what the probe never frees. */
export class Growth {
  constructor(private notableAt: number) {}

  /** True once the count reaches the first mark, and again each time that it has doubled. */
  isNotable(count: number): boolean {
    if (count < this.notableAt) return false;
    this.notableAt = count * 2;
    return true;
  }
}
