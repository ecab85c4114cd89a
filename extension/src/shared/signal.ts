/** A typed event. */
export class Signal<Details extends unknown[] = []> {
  #listeners = new Set<(...details: Details) => void>();

  /** Returns a function that removes the listener. */
  listen(listener: (...details: Details) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(...details: Details): void {
    for (const listener of this.#listeners) listener(...details);
  }
}
