// All that describes the page's elements, finds them again and previews changes to them. The toolbar
// needs none of it, so the extension loads it as a script of its own once the toolbar is drawn.

import { lookAlikes } from "./alike.ts";
import { contextOf } from "./context/index.ts";
import { describe, describeInHaste, nameOf } from "./describe.ts";
import { find, findAll, stillIs } from "./find.ts";
import { findQuote, quoteOf } from "./quote.ts";
import { trailOf } from "./source/index.ts";
import { showPreviews, tweaked, tweakView, withoutPreviews } from "./tweaks/index.ts";

export const reader = {
  contextOf,
  describe,
  describeInHaste,
  find,
  findAll,
  findQuote,
  lookAlikes,
  nameOf,
  quoteOf,
  showPreviews,
  stillIs,
  trailOf,
  tweaked,
  tweakView,
  withoutPreviews,
};

export type Reader = typeof reader;
