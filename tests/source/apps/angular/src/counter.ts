import { Component, signal } from "@angular/core";

@Component({
  selector: "app-counter",
  template: `
    <div data-case="counter">
      <button data-case="less" type="button" (click)="count.set(count() - 1)">Fewer</button>
      <button data-case="more" type="button" (click)="count.set(count() + 1)">More</button>
      <svg data-case="icon" width="24" height="24"><circle cx="12" cy="12" r="4" /></svg>
    </div>
  `,
})
export class Counter {
  count = signal(0);
}
