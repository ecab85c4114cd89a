// oxlint-disable no-extraneous-class

import * as i0 from "@angular/core";

export declare class Field {
  name: string;
  static ɵcmp: i0.ɵɵComponentDeclaration<
    Field,
    "kit-field",
    never,
    { name: { alias: "name"; required: false } },
    {},
    never,
    never,
    true,
    never
  >;
}

export declare class Badge {
  static ɵcmp: i0.ɵɵComponentDeclaration<
    Badge,
    "kit-badge",
    never,
    {},
    {},
    never,
    ["*"],
    true,
    never
  >;
}
