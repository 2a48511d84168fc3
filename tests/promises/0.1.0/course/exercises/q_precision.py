from ridgemark.graders.questions.question import Number, Question, Wrong


def generate(draw):
    hits, alarms, misses = (draw.integer(5, 60) for _ in range(3))
    recall = Wrong("recall", "This is the recall.", hits / (hits + misses))
    answer = Number(hits / (hits + alarms), [recall], within=0.01)
    return {"hits": hits, "alarms": alarms, "misses": misses, "answer": answer}


exercise = Question(
    "q_precision",
    generate,
    title="Precision",
    statement="""A classifier has {{ hits }} true positives, {{ alarms }} false positives and
{{ misses }} false negatives. What is its precision?""",
    working="${{ hits }} / ({{ hits }} + {{ alarms }}) = {{ answer.value }}$.",
)
