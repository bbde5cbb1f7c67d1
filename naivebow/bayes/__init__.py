"""Lesson 2: from a vector to a label.

Read `counts`, `model`, the four variants (`multinomial`, `bernoulli`, `complement`,
`mlia`), then `scoring`.
"""
