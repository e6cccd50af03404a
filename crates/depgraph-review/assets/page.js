"use strict";

// The theme switch, the copy buttons, and opening what is folded for print.
{
  const root = document.documentElement;
  const isDark = () =>
    root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;

  const copy = async (button) => {
    const source = button.nextElementSibling;
    getSelection().selectAllChildren(source);
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: copy it now";
    }
  };

  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-theme-switch]")) root.dataset.theme = isDark() ? "light" : "dark";
    if (target.matches("[data-copy]")) copy(target);
  });

  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = [...document.querySelectorAll(".change details:not([open])")];
    for (const details of unfolded) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of unfolded) details.open = false;
  });
}
