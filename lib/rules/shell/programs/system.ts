import type { Program } from "../invocation";
import {
  type Family,
  installsGlobally,
  localChange,
  printsSetup,
  read,
  risk,
  showsSecrets,
  subcommands,
  withOption,
} from "./table";

const kills = risk("process", "Ends running processes");
const controlsServices = risk("process", "Starts, stops or changes a system service");
const changesSystem = risk("privilege", "Changes the system itself");

/** A job such as %1, or $!, is one that this same shell started. */
const kill: Program = (cmd) => {
  const targets = cmd.args.filter((arg, index) => index > 0 || !arg.startsWith("-"));
  if (/^-[0l]$/.test(cmd.args[0] ?? "")) return cmd.read();
  return targets.length > 0 && targets.every((target) => /^(%\d*|\0\$!)$/.test(target)) ? localChange(cmd) : kills(cmd);
};

const readsWhenBare =
  (otherwise: Program): Program =>
  (cmd) =>
    cmd.options().operands.length === 0 ? cmd.read() : otherwise(cmd);

const packageCommands = subcommands(
  {
    "list ls search info show policy depends deps outdated leaves doctor config desc uses which find audit style": read,
    shellenv: printsSetup,
    services: subcommands({ "list info": read }, { otherwise: controlsServices }),
  },
  { otherwise: installsGlobally, bare: withOption("-v --version --prefix --cellar -l -L", read, installsGlobally) },
);

const systemPackages: Program = (cmd) =>
  /^(--(prefix|cellar|repository|cache)|bundle check)\b/.test(cmd.args.join(" ")) && cmd.name === "brew"
    ? cmd.read()
    : packageCommands(cmd);

export const system: Family = {
  "ps pgrep pidof pstree top lsof free uptime uname arch whoami id groups who w tty locale getconf sw_vers lsb_release lscpu lsblk vm_stat vmstat iostat nvidia-smi journalctl dmesg man apropos tldr apt-cache dpkg-query pkg-config system_profiler":
    read,
  "hostname mount ifconfig": readsWhenBare(changesSystem),
  ip: (cmd) =>
    cmd.args.some((arg) => /^(add|del|delete|set|flush|change|replace|exec)$/.test(arg))
      ? changesSystem(cmd)
      : cmd.read(),
  sysctl: (cmd) => (cmd.args.some((arg) => arg.includes("=") || /^-[wp]$/.test(arg)) ? changesSystem(cmd) : cmd.read()),
  kill,
  "pkill killall xkill kill-port taskkill": kills,
  fuser: withOption("-k", kills, read),
  "systemctl launchctl supervisorctl pm2": subcommands(
    { "status show cat list ls logs print list-units list-timers is-active is-enabled": read },
    { otherwise: controlsServices },
  ),
  service: (cmd) => (cmd.args.at(-1) === "status" ? cmd.read() : controlsServices(cmd)),
  crontab: withOption("-l", read, risk("outside", "Changes scheduled jobs")),
  "at batch": risk("outside", "Schedules a job"),
  "reboot shutdown halt poweroff mkfs fdisk parted wipefs diskutil umount swapoff iptables nft ufw useradd userdel usermod adduser groupadd passwd chsh visudo modprobe csrutil spctl update-alternatives":
    changesSystem,
  defaults: subcommands({ "read domains find": read }, { otherwise: changesSystem }),
  "apt apt-get aptitude dnf yum zypper apk brew port snap flatpak choco winget scoop": systemPackages,
  "dpkg rpm pacman": withOption("-l -L -q -Q --list --print-architecture", read, installsGlobally),
  "security op pass gopass bw keyctl secret-tool vault sops ssh-add ssh-copy-id gpg age": showsSecrets,
  "open xdg-open pbcopy": localChange,
};
