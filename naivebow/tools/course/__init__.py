"""For learners and teachers: the demo, exercises that say why an answer is wrong, and quizzes."""
