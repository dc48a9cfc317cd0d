/** A cookie, so that the server renders the chosen theme and the page never flashes. */
export const THEME_COOKIE = "ingress-doctor-theme";

export const THEMES = ["system", "light", "dark"] as const;

export type Theme = (typeof THEMES)[number];

export function parseTheme(value: string | undefined): Theme {
  return THEMES.find((theme) => theme === value) ?? "system";
}
