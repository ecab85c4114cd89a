// The Markdown that agents commonly write, built as elements. Tags, links and images stay text.

import type { ComponentChild, JSX } from "preact";

const FENCE = /^ {0,3}```[^`\n]*\n([^]*?)(?:\n? {0,3}``` *$|$(?![^]))/m;
const SPAN =
  /`([^`\n]+)`|\*\*(?=\S)(.+?)(?<=\S)\*\*|(?<![\w*])\*(?=\w)([^*\n]+)(?<=\S)\*(?![\w*])/g;

function spans(text: string): ComponentChild[] {
  const parts: ComponentChild[] = [];
  let end = 0;
  for (const { 0: whole, 1: code, 2: bold, 3: italic, index } of text.matchAll(SPAN)) {
    parts.push(text.slice(end, index));
    if (code) parts.push(<code>{code}</code>);
    else parts.push(bold ? <strong>{spans(bold)}</strong> : <em>{spans(italic!)}</em>);
    end = index + whole.length;
  }
  return [...parts, text.slice(end)];
}

function paragraph(text: string): ComponentChild {
  const plain = text.replace(/^#{1,6} +(.+)/gm, "**$1**").replace(/^( *)[*-] /gm, "$1• ");
  return plain.trim() && <p dir="auto">{spans(plain.trim())}</p>;
}

export function Markdown({ text }: { text: string }): JSX.Element {
  const blocks = text
    .split(FENCE)
    .map((part, index) => (index % 2 ? <pre dir="ltr">{part}</pre> : paragraph(part)));
  return <>{blocks}</>;
}
