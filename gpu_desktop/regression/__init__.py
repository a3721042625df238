"""Small regression fits that give what scikit-learn's do not, such as leave-one-out scores."""
