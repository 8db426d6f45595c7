import { isGrave } from "@/lib/rules/calls/verbs";
import type { Program } from "../invocation";
import { runUnknown } from "../scripts";
import { change, check, type Family, formatter, linter, subcommands, withOption } from "./table";

/** Prints its result, unless told to write in place. */
const printsUnless = (options: string) => withOption(options, change, check);

/** Rewrites the files that it names, wherever they are. */
const rewrites: Program = (cmd) => {
  formatter(cmd);
  if (!cmd.options().has("--check --check-only --diff --dry-run"))
    cmd.suspect(() => cmd.writes(...cmd.options("-c --config").operands));
};

/** Many of these names are everyday words, which a quite different program may have too. */
const unlessGrave =
  (program: Program): Program =>
  (cmd) =>
    (isGrave(cmd.args[0] ?? "") ? runUnknown : program)(cmd);

/** Linters, formatters and test runners that need no rule of their own. Names that end in `lint` or `fmt` need no entry. */
export const linters: Family = {
  [`tslint rome jshint htmlhint html-validate textlint remark alex write-good proselint lychee markdown-link-check linkinator
    ls-lint commitlint gitlint editorconfig-checker ec dotenv-linter secretlint lockfile-lint sherif spectral vacuum ajv
    check-jsonschema jsonschema yamale pydocstyle pydoclint interrogate deptry radon xenon lint-imports tach pytype pyre
    zuban refurb mdl rumdl luacheck selene cpplint iwyu include-what-you-use checkstyle pmd spotbugs detekt hlint weeder
    clj-kondo nixf-tidy nil checkbashisms bashate checkmake chktex lacheck perlcritic phpmd deptrac parallel-lint erblint
    erb_lint haml-lint slim-lint bundle-audit bundler-audit fasterer flog flay dialyzer elvis periphery oclint
    kube-linter kube-score conftest tfsec terrascan osv-scanner grype syft nilaway gocyclo gocognit dupl ineffassign
    unconvert unparam misspell gocritic fieldalignment modernize jscpd ts-prune dependency-cruiser depcruise
    type-coverage size-limit license-checker tsd lizard ameba squawk protolint`]: unlessGrave(linter),
  [`shellspec shunit bashunit zunit busted jasmine uvu qunit tape testcafe wdio nightwatch stryker nosetests nose2 green
    trial ward robot mutmut diff-cover slipcover paratest behat codecept phpspec infection testrb minitest
    parallel_rspec parallel_test richgo gotest tparse benchstat gcov gcovr lcov genhtml grcov kcov llvm-cov llvm-profdata
    reportgenerator xcbeautify xcpretty elm-test elm-review`]: unlessGrave(check),
  [`blue docformatter pycln reorder-python-imports ssort usort ufmt djlint mdformat nbstripout jupytext golines gci
    fourmolu ormolu stylish-haskell ocamlformat elm-format cljstyle zprint rufo phpcbf rector ecs astyle uncrustify
    gersemi swift-format fantomas perltidy latexindent buildifier sort-package-json doctoc markdown-toc fish_indent
    scalafix topiary`]: unlessGrave(rewrites),
  "nbqa run-clang-tidy": linter,
  "tidy cmake-format": printsUnless("-i -m --in-place"),
  "sqlfluff syncpack tombi regal": subcommands({ "fix format fmt fix-mismatches": change }),
};
