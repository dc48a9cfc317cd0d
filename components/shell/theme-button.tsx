"use client";

import { Monitor, Moon, Sun } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { parseTheme, THEME_COOKIE, THEMES } from "./theme";

const ICONS = { system: Monitor, light: Sun, dark: Moon };
const YEAR_SECONDS = 365 * 86_400;

export function ThemeButton(): ReactNode {
  // The shell is drawn only in the browser, after the session has loaded.
  const [theme, setTheme] = useState(() => parseTheme(document.documentElement.dataset.theme));
  const next = parseTheme(THEMES[THEMES.indexOf(theme) + 1]);
  const label = `Theme: ${theme}. Switch to ${next}`;

  function change(): void {
    document.documentElement.dataset.theme = next;
    document.cookie = `${THEME_COOKIE}=${next}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
    setTheme(next);
  }
  return (
    <Button tone="ghost" icon={ICONS[theme]} aria-label={label} title={label} onClick={change} />
  );
}
