"use client";

const press = (event) => event.currentTarget.toggleAttribute("data-pressed");

export function Counter() {
  return (
    <div data-case="counter">
      <button data-case="less" type="button" onClick={press}>
        Fewer
      </button>
      <button data-case="more" type="button" onClick={press}>
        More
      </button>
      <svg data-case="icon" width="24" height="24">
        <circle cx="12" cy="12" r="4" />
      </svg>
    </div>
  );
}
