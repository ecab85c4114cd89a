/** Lets a module say that something happened without knowing who cares. */
export class Signal<Details extends unknown[] = []> {
  #listeners = new Set<(...details: Details) => void>();

  /** Gives what stops the listening. */
  listen(listener: (...details: Details) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(...details: Details): void {
    for (const listener of this.#listeners) listener(...details);
  }
}
