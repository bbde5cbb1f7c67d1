"""For learners: the demo, exercises that name a mistake, and quizzes."""
