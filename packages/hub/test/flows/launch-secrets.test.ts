import { expect, test } from "vitest";
import { secretsOf } from "../../src/flows/launch-secrets.ts";

test.each([
  [
    ["--api-token", "abc123", "https://ada:hunter2@localhost/?token=abc123"],
    ["abc123", "hunter2"],
  ],
  [
    ["--api-token=abc123", "--dsn=Password=hunter2;Token=abc123"],
    ["abc123", "hunter2"],
  ],
  [['{"auth": {"user":"ada","password":"hunter2"}, "pin": 8642}'], ["hunter2", "8642"]],
  [['{"password": null, "passwordVisible": false}'], []],
  [["--skip-auth", "data.db", "--primary-key", "id", "--led-pin", "13"], []],
  [
    ["--token", "-Xy9_kq3", "--password", "--7fQ2", "--pin", "-4821"],
    ["-Xy9_kq3", "--7fQ2", "-4821"],
  ],
  [["--ask-password", "-platform", "xcb", "--token", "--log-level=2", "--secret", "-V", "--auth", "--dryRun"], []],
  [["--rules=app.token.debug=true", "Standard Bearer of France"], []],
  [["a=".repeat(60_000), `password=b${" ".repeat(100_000)}`], ["b"]],
])("the secrets in the arguments of case %# are found, and nothing else", (args, secrets) => {
  expect([...new Set(secretsOf({ command: "app", args }).map(({ value }) => value))]).toEqual(secrets);
});
