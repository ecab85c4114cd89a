// As Angular's compiler publishes a library.

import * as i0 from "@angular/core";

export class Field {
  name = "";
  static ɵfac = () => new Field();
  static ɵcmp = i0.ɵɵngDeclareComponent({
    minVersion: "14.0.0",
    version: "20.0.0",
    type: Field,
    isStandalone: true,
    selector: "kit-field",
    inputs: { name: "name" },
    ngImport: i0,
    template: '<label><input class="kit-input" [name]="name" /></label>',
    isInline: true,
  });
}

export class Badge {
  name = "";
  static ɵfac = () => new Badge();
  static ɵcmp = i0.ɵɵngDeclareComponent({
    minVersion: "14.0.0",
    version: "20.0.0",
    type: Badge,
    isStandalone: true,
    selector: "kit-badge",
    ngImport: i0,
    template: '<span class="kit-badge"><ng-content /></span>',
    isInline: true,
  });
}
