"""Write a trained model as one Python file, which needs nothing but the standard library."""
