import type { Program } from "../invocation";
import { runUnknown } from "../scripts";
import { change, check, type Family, localChange, projectWrapper, publishes, read, subcommands } from "./table";

const simulator = subcommands(
  {
    "list listapps get_app_container appinfo bootstatus": read,
    "boot shutdown install launch terminate openurl ui status_bar": localChange,
    io: (cmd) => cmd.writes(cmd.args.at(-1) ?? "."),
  },
  { otherwise: runUnknown },
);

const xcrun: Program = (cmd) => {
  const options = cmd.leadingOptions("--sdk -sdk --toolchain");
  return options.has("-f --find") ? cmd.read() : cmd.run(options.rest);
};

/** The tools around apps for Apple's platforms, Android and Flutter. */
export const mobile: Family = {
  xcrun,
  simctl: simulator,
  "xcresulttool xccov": read,
  "actool ibtool metal docc": check,
  "xcodegen swiftgen sourcery xcode-build-server": change,
  "tuist carthage": subcommands({ "generate install fetch bootstrap update clean": change }),
  pod: subcommands(
    { "trunk repo": subcommands({ "list update": localChange }, { otherwise: publishes }) },
    { otherwise: change },
  ),
  // The device may be someone's own phone, so only looking at it passes.
  adb: subcommands({ "devices logcat get-state version": read }, { valued: "-s", otherwise: runUnknown }),
  fvm: subcommands({
    flutter: (cmd) => cmd.run(["flutter", ...cmd.args]),
    dart: (cmd) => cmd.run(["dart", ...cmd.args]),
    exec: projectWrapper(),
  }),
};
