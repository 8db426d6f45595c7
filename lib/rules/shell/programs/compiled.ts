import type { Program } from "../invocation";
import { judgeTask, runFile, runNamedTask } from "../scripts";
import { isStdin, runStdin } from "./shells";
import {
  change,
  changesDatabase,
  check,
  type Family,
  formatter,
  installsGlobally,
  linter,
  localChange,
  printsSetup,
  projectWrapper,
  publishes,
  read,
  showsSecrets,
  subcommands,
  unlessDryRun,
  withOption,
  wrapper,
} from "./table";

/** A check that may be told where to put what it builds. */
const builds: Program = (cmd) => {
  const from = cmd.walk.parts.length;
  // Not through Options: these tools have long options with one dash, which are no bundle of letters.
  cmd.writes(...cmd.args.filter((_, index) => /^(-o|--output|--target-dir)$/.test(cmd.args[index - 1] ?? "")));
  for (const part of cmd.walk.parts.slice(from)) part.incidental = true;
  cmd.check();
};

/** Runs the project's own program, whose name and arguments follow the tool's options. */
const runsOwn: Program = (cmd) => {
  const { operands, literal } = cmd.options("--project -c --configuration -f --framework -d --device-id -t --target");
  const own = operands.slice(0, operands.length - literal.length);
  runNamedTask(cmd, own[0] ?? "main", [...own.slice(1), ...literal]);
};

const goRun: Program = (cmd) => {
  const [target = ".", ...args] = cmd.leadingOptions("-tags -ldflags -exec").rest;
  if (isStdin(target)) return runStdin(cmd, "other");
  if (!/^[\w-]+(\.[\w-]+)+\//.test(target)) return runFile(cmd, target.replace(/\/main\.go$/, ""), args, "other");
  // A module from elsewhere stands for the program that it builds.
  return cmd.run([
    target
      .replace(/(\/v\d+)?(@.*)?$/, "")
      .split("/")
      .at(-1) ?? "",
    ...args,
  ]);
};

const go = subcommands(
  {
    "build test vet": builds,
    "list doc version": read,
    env: (cmd) => {
      if (cmd.options().has("-w -u")) return cmd.risky("outside", "Changes Go's settings");
      cmd.output.text = { GOPATH: "~/go", GOMODCACHE: "~/go/pkg/mod" }[cmd.args.join()];
      return cmd.read();
    },
    "fmt fix generate get work tool": change,
    mod: subcommands({ "graph why verify": read }, { otherwise: change }),
    clean: localChange,
    run: goRun,
    install: installsGlobally,
  },
  { folder: "-C" },
);

const cargoCommands = subcommands(
  {
    "build b check c test t nextest bench doc package llvm-cov tarpaulin deny audit machete udeps miri hack mutants fuzz semver-checks public-api msrv bloat llvm-lines geiger shear rustc rustdoc zigbuild":
      builds,
    clippy: linter,
    fmt: formatter,
    "tree metadata search info version outdated expand locate-project pkgid verify-project read-manifest report modules":
      read,
    "add remove rm update new init fix fetch vendor clean generate-lockfile insta sort upgrade set-version hakari":
      change,
    "tauri leptos lambda dist": (cmd) => judgeTask(cmd, cmd.options().operands[0] ?? "build"),
    watch: (cmd) => {
      const options = cmd.options("-x --exec -s --shell -w --watch -i --ignore");
      for (const line of options.values("-x --exec")) cmd.script(`cargo ${line}`);
      for (const line of options.values("-s --shell")) cmd.script(line);
      cmd.run(
        options.literal.length > 0 || options.operands.length === 0 ? options.literal : ["cargo", ...options.operands],
      );
    },
    "run r": (cmd) =>
      runFile(
        cmd,
        `./${cmd.options("--bin --example -p").value("--bin --example -p") ?? "main"}`,
        cmd.options().literal,
        "other",
      ),
    "xtask make": (cmd) => judgeTask(cmd, cmd.options().operands[0] ?? "build"),
    "install uninstall binstall": installsGlobally,
    "publish yank owner release": unlessDryRun(publishes),
    "login logout": showsSecrets,
    sqlx: (cmd) => cmd.run(["sqlx", ...cmd.args]),
  },
  { valued: "--config -Z --color", folder: "-C" },
);

const dotnet = subcommands(
  {
    // `dotnet publish` only writes a folder.
    "build test pack publish msbuild": builds,
    list: read,
    format: formatter,
    "restore add remove new sln clean watch package reference build-server csharpier fantomas stryker": change,
    run: runsOwn,
    tool: (cmd) => (cmd.options().has("-g --global") && cmd.args[0] !== "list" ? installsGlobally(cmd) : cmd.change()),
    workload: installsGlobally,
    nuget: subcommands({ "list locals": read }, { otherwise: publishes }),
    ef: subcommands({ database: changesDatabase }, { otherwise: change }),
    "user-secrets": showsSecrets,
  },
  { otherwise: (cmd) => runFile(cmd, cmd.args[0] ?? ".", cmd.args.slice(1), "other") },
);

/** `cmake -E` is a set of portable file commands. */
const cmakeTool: Program = (cmd) => {
  const [flag, name = "", ...args] = cmd.args;
  const usual = new Map([
    ["make_directory", "mkdir"],
    ["copy", "cp"],
    ["touch", "touch"],
    ["rm", "rm"],
    ["echo", "echo"],
  ]).get(name);
  return flag === "-E" && usual ? cmd.run([usual, ...args]) : cmd.unknown();
};

/** Tool chains whose subcommands are named alike. */
const toolchain = subcommands({
  "build test check analyze compile c bench haddock doc docs runtest spec make ast-check eunit ct dialyzer xref": (
    cmd,
  ) => (cmd.args.some((arg) => /^(publish|upload)$/.test(arg)) ? publishes(cmd) : cmd.check()),
  "format fmt": formatter,
  "version doctor env devices": read,
  "clean init create new package resolve update setup configure fix gen-l10n add deps fetch freeze promote": change,
  "run exec": runsOwn,
  pub: subcommands({ publish: unlessDryRun(publishes), global: installsGlobally }, { otherwise: change }),
  install: installsGlobally,
  "publish upload": publishes,
});

export const compiled: Family = {
  go,
  "gofmt goimports gofumpt": withOption("-w", change, check),
  "golangci-lint": (cmd) => (cmd.args[0] === "fmt" ? cmd.change() : linter(cmd)),
  "staticcheck govulncheck gosec revive gotestsum gopls deadcode errcheck ginkgo": check,
  "mockgen mockery stringer sqlc templ wire protoc moq counterfeiter swag oapi-codegen gqlgen controller-gen easyjson enumer air gomodifytags":
    change,
  buf: subcommands({ push: publishes, "lint build breaking": check }, { otherwise: change }),
  goreleaser: subcommands(
    { "check build": check },
    { otherwise: withOption("--snapshot", check, publishes), bare: publishes },
  ),
  cargo: (cmd) => cargoCommands(cmd.with(cmd.args.filter((arg, index) => index > 0 || !arg.startsWith("+")))),
  "rustup sdk": subcommands(
    {
      "show which list current check doc": read,
      run: wrapper("", 1),
      "toolchain target component": subcommands({ list: read }, { otherwise: installsGlobally }),
    },
    { otherwise: installsGlobally },
  ),
  "rustc gcc g++ cc c++ clang clang++ javac kotlinc scalac ghc swiftc ctest clang-tidy cppcheck xcodebuild msbuild cl gfortran nvcc emcc nasm ld ocamlc ocamlopt erlc csc glslc glslangValidator iverilog verilator":
    builds,
  "rustfmt clang-format ktlint scalafmt google-java-format swiftformat swiftlint csharpier": formatter,
  "wasm-pack": subcommands({ "build test pack": builds }, { otherwise: publishes }),
  cmake: (cmd) =>
    cmd.args.includes("--install")
      ? installsGlobally(cmd)
      : cmd.args.some((arg) => /^-[EP]$/.test(arg))
        ? cmakeTool(cmd)
        : cmd.check(),
  jar: (cmd) => (/^-?t|^--list/.test(cmd.args[0] ?? "") ? cmd.read() : cmd.change()),
  java: (cmd) => {
    const options = cmd.leadingOptions("-jar -cp -classpath --class-path");
    return cmd.args[0] === "-version"
      ? cmd.read()
      : runFile(cmd, options.value("-jar") ?? `./${options.rest[0]}`, options.rest, "other");
  },
  "javap jps jdeps jstack jstat java_home llvm-config llvm-nm llvm-objdump pkgconf hoogle godoc": read,
  dotnet,
  "swift zig dart flutter cabal stack gleam dune meson rebar3 elm spago nimble crystal dub lake nim odin scala-cli trunk dx xmake cross":
    toolchain,
  opam: subcommands({ env: printsSetup, exec: projectWrapper() }),
  "conan vcpkg": subcommands({ install: change }),
  "autoreconf autoconf automake aclocal libtoolize qmake gn premake bison flex hpack cbindgen bindgen wasm-bindgen wasm-opt flatc capnp":
    change,
  "ccache sccache bear": (cmd) =>
    cmd.args.length > 1 ? cmd.run(cmd.leadingOptions().rest) : cmd.add({ class: "change" }),
  "ar ranlib strip objcopy": (cmd) => cmd.writes(...cmd.options().operands.filter((operand) => /[/.]/.test(operand))),
  "runghc runhaskell kotlin scala": (cmd) => {
    const [file, ...args] = cmd.leadingOptions("-cp -classpath").rest;
    return file === undefined || cmd.options().has("-e") ? cmd.unknown() : runFile(cmd, file, args, "other");
  },
  "actionlint hadolint kubeconform kubeval yamllint tflint semgrep gitleaks trivy typos codespell vale zizmor taplo":
    check,
};
