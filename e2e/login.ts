import { readFileSync } from "node:fs";
import { join } from "node:path";
import { holdpoint } from "../tests/support/server-process";
import { tempFolder } from "../tests/support/storage";
import { button, expect } from "./fixtures";

/** Runs `holdpoint login` until it has printed its link. `home` is that machine's home folder and its project. */
export async function startLogin(url, home = tempFolder()) {
  const running = holdpoint(["login", url, "--name", "laptop"], { cwd: home });
  await expect.poll(() => running.output.stdout, { timeout: 20_000 }).toContain("confirm the code");
  return { home, running, link: /http\S+/.exec(running.output.stdout)[0] };
}

export const keyIn = (home) => JSON.parse(readFileSync(join(home, ".config/holdpoint/logins.json"), "utf8"))[0].key;

/** Logs a machine in as the person who is signed in on `page`. */
export async function logIn(page, { url, slug }, home?) {
  const login = await startLogin(url, home);
  await page.goto(login.link);
  await button(page, "Continue").click();
  await page.getByLabel("Project").selectOption(slug);
  await button(page, "Confirm").click();
  const { code, stdout, stderr } = await login.running;
  expect(code, stderr).toBe(0);
  return { home: login.home, key: keyIn(login.home), stdout };
}
