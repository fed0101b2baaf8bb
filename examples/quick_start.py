"""From prompts and answers in memory to a leaderboard and a report."""

import opening

mine = ["Steep the tea for three minutes.", "Simmer the egg for six minutes."]
answers = {"mine": mine, "base": ["Ask someone.", "Taxes are due in April."]}
done = opening.evaluate(["How do I brew tea?", "How do I boil an egg?"], answers)
print(f"{done}\nReport: {done.write_report('report')}")
