"""What two players do in the page for a Karelia game turn with a keeper, besides their moves and dice."""

from statistics import mean

from benchmarks.emails import WAYS, count_files

WITH_AN_ACCOUNT = ("open the match", "press Send")
"""For each file that needs a person. The open page fetches every file, and sends the others."""
BY_HAND = (
    "copy the email",
    "paste it in the page",
    "press Send",
    "paste the message in an email and send it",
)
"""For each file. Pasting opens the match, and Send copies the message."""


def run() -> None:
    print(f"{'':12}{'files':>8}{'by a person':>14}{'chores with an account':>25}{'by hand':>10}")
    for scenario in "123":
        counts = count_files(scenario, WAYS["keeper"], has_keeper=True)
        files, by_person, _ = (mean(count.values()) for count in counts)
        chores = f"{by_person * len(WITH_AN_ACCOUNT):25.1f}{files * len(BY_HAND):10.1f}"
        print(f"scenario {scenario:3}{files:8.1f}{by_person:14.1f}{chores}", flush=True)
    print("\nThe aims are 8 and 20.")
