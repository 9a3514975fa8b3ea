// The choice is a cookie so that the server can draw the next page in the same theme, with no flash.
const root = document.documentElement;

document.querySelector("[data-switch-theme]").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  document.cookie = `theme=${theme}; path=/; samesite=lax; max-age=${theme === system ? 0 : 365 * 24 * 3600}`;
});
