"""The little that scikit-learn asks of an estimator, provided without importing it."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any, TypeVar

E = TypeVar("E", bound="Estimator")


class Estimator:
    """The constructor only stores its arguments; they are checked when they are first used."""

    _is_classifier = False
    _takes_text = False

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as they stand now."""
        code = type(self).__init__.__code__
        names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
        return {name: getattr(self, name) for name in names}

    def set_params(self: E, **params: Any) -> E:
        """Change some of the constructor's arguments, and return self."""
        known = self.get_params()
        for name in params.keys() - known.keys():
            raise ValueError(f"{type(self).__name__} has no {name!r}; it has {', '.join(known)}")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def _store(self, arguments: dict[str, Any]) -> None:
        vars(self).update({k: v for k, v in arguments.items() if k not in ("self", "__class__")})

    def __repr__(self) -> str:
        defaults = type(self).__init__.__kwdefaults__ or {}
        shown = {name: repr(value) for name, value in self.get_params().items()}
        changed = [
            f"{name}={value if len(value) < 80 else value[:60] + '...'}"
            for name, value in shown.items()
            if name not in defaults or value != repr(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> SimpleNamespace:
        classifier, text = self._is_classifier, self._takes_text
        return _tags(
            "array_api_support no_validation non_deterministic _skip_test",
            estimator_type="classifier" if classifier else None,
            requires_fit=True,
            regressor_tags=None,
            classifier_tags=_tags("poor_score multi_label", multi_class=True)
            if classifier
            else None,
            transformer_tags=None if classifier else _tags("", preserves_dtype=[]),
            target_tags=_tags(
                "one_d_labels two_d_labels positive_only multi_output",
                required=classifier,
                single_output=True,
            ),
            input_tags=_tags(
                "one_d_array three_d_array categorical dict allow_nan pairwise",
                string=text,
                two_d_array=not text,
                sparse=not text,
                positive_only=not text,
            ),
        )


def _tags(false: str, **others: Any) -> SimpleNamespace:
    return SimpleNamespace(**dict.fromkeys(false.split(), False), **others)
