"use strict";

// The page around the explorer: the theme, the section menu, folded lists and the copy buttons.
{
  const THEME_KEY = "depgraph-review-theme";
  const DOUBLE_CLICK_MS = 300;
  const root = document.documentElement;
  const menuButton = document.querySelector("[data-menu]");

  // A sandboxed frame refuses storage. The theme then lasts until the next reload.
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };

  const switchTheme = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, root.dataset.theme));
  };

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

  const unfold = (button) => {
    const rest = button.nextElementSibling;
    button.remove();
    rest.focus({ preventScroll: true });
  };

  // The first click of a double click may put something else under the pointer, which the second must not act on.
  // Not every browser counts a second click that lands on another element, or a second tap.
  let [lastPress, isRepeat] = [null, false];
  const onPress = (event) => {
    const isNear = lastPress && Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY) < 5;
    isRepeat = isNear && (event.detail > 1 || event.timeStamp - lastPress.timeStamp < DOUBLE_CLICK_MS);
    if (isRepeat) event.preventDefault();
    else lastPress = event.target.closest("a, .more, [data-part], [data-from]") ? event : null;
  };
  const ignoreRepeat = (event) => {
    // A click by the keyboard has no count.
    if (!isRepeat || event.detail === 0) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("mousedown", onPress, { capture: true });
  addEventListener("click", ignoreRepeat, { capture: true });

  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-theme-switch]")) switchTheme();
    if (target.matches("[data-copy]")) copy(target);
    if (target.matches(".more")) unfold(target);
    menuButton.ariaExpanded = String(target === menuButton && menuButton.ariaExpanded !== "true");
  });

  const theme = withStorage((storage) => storage.getItem(THEME_KEY));
  if (theme === "light" || theme === "dark") root.dataset.theme = theme;
}
