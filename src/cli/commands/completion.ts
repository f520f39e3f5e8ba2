import { Argument, type Command } from "commander";

/** Each script asks `assay complete`, so it never goes out of date. Where that has no word to offer, files complete. */
const SCRIPTS: Record<string, string> = {
  bash: `_assay() {
  local IFS=$'\\n'
  COMPREPLY=($(assay complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f1))
}
complete -o default -F _assay assay`,
  zsh: `#compdef assay
_assay() {
  local -a found=(\${(f)"$(assay complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  found=("\${(@)found/$'\\t'/:}")
  if (( $#found )); then _describe assay found; else _files; fi
}
if [[ $funcstack[1] == _assay ]]; then _assay; else compdef _assay assay; fi`,
  fish: `function __assay_complete
    set -l word (commandline -ct)
    set -l before (commandline -opc)
    set -l found (assay complete -- $before[2..] "$word" 2>/dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path "$word"
    end
end
complete -c assay -f -a '(__assay_complete)'`,
};

type Candidate = [word: string, description?: string];

/** All that may follow the words `before`. */
function candidates(program: Command, before: readonly string[], wantsOption: boolean): Candidate[] {
  let command = program, operands = 0;
  for (let at = 0; at < before.length; at++) {
    const word = before[at], option = command.options.find(({ long, short }) => word === long || word === short);
    const subcommand = operands === 0 && command.commands.find((each) => each.name() === word);
    if (option?.required && ++at === before.length) return option.argChoices?.map((choice) => [choice]) ?? [];
    if (subcommand) command = subcommand;
    else if (word[0] !== "-" && !(word === "help" && command.commands.length > 0)) operands++;
  }
  const help = command.createHelp();
  if (wantsOption) {
    return help.visibleOptions(command).map(({ long, short, description }) => [long ?? short!, description]);
  }
  return [
    ...operands === 0 ? help.visibleCommands(command).map((each): Candidate => [each.name(), each.description()]) : [],
    ...command.registeredArguments[operands]?.argChoices?.map((choice): Candidate => [choice]) ?? [],
  ];
}

export function addCompletionCommands(program: Command): void {
  program.command("completion").description("print a script that completes commands in your shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(SCRIPTS)))
    .action((shell: string) => console.log("%s", SCRIPTS[shell]));

  program.command("complete [words...]", { hidden: true }).action((words: string[]) => {
    const typed = words.at(-1) ?? "";
    for (const candidate of candidates(program, words.slice(0, -1), typed.startsWith("-"))) {
      if (candidate[0].startsWith(typed)) console.log("%s", candidate.join("\t"));
    }
  });
}
