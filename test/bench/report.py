"""Runs the parts of the benchmark and prints their rows as one Markdown table.

Each part is a script here that prints a JSON object a line, with the keys work, ours, peer, peer_name, unit
and target. A row holds when peer / ours >= target. The exit status is 1 if a part fails, as it does when
bvt and a peer disagree; a missed target is only reported.
"""

import json
import subprocess
import sys
from pathlib import Path

PARTS = ["cells", "loops", "targets", "learners", "tables", "publishing", "sizes"]


def figure(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def main() -> int:
    lines, failed, missed = [], [], 0
    for argument in sys.argv[1:] or PARTS:
        part, _, names = argument.partition(":")
        if part not in PARTS:
            sys.exit(f"There is no part {part!r}; there are {', '.join(PARTS)}.")
        script = Path(__file__).with_name(part + ".py")
        command = [sys.executable, str(script), *filter(None, names.split(","))]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode:
            failed.append(part)
        for row in map(json.loads, done.stdout.splitlines()):
            ratio = row["peer"] / row["ours"]
            holds = ratio >= row["target"]
            missed += not holds
            lines.append(
                f"| {row['work']} | {figure(row['ours'], row['unit'])} "
                f"| {row['peer_name']}, {figure(row['peer'], row['unit'])} "
                f"| {ratio:.3g}x | {row['target']:.3g}x | {'yes' if holds else 'NO'} |"
            )
    print("\n| Work | bvtlab | Fastest peer | Ratio | Target | Holds |\n| --- | --- | --- | --- | --- | --- |")
    print("\n".join(lines))
    print(f"\n{len(lines) - missed} of {len(lines)} targets hold.")
    if failed:
        print(f"These parts failed: {', '.join(failed)}.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
