"""The little that scikit-learn asks of an estimator, provided without importing it."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any, TypeVar


class Estimator:
    """The constructor only stores its arguments; they are checked when they are first used."""

    _estimator_type: str | None = None
    _takes_texts = False

    def _settings(self, names: Iterable[str]) -> dict[str, Any]:
        """Those of these settings that it has. In a subclass, one may be a property."""
        return {name: getattr(self, name) for name in names if hasattr(self, name)}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as they stand now."""
        return {name: getattr(self, name) for name in parameter_names(type(self))}

    def set_params(self: E, **params: object) -> E:
        """Change some of the constructor's arguments, and return self."""
        known = self.get_params()
        if unknown := params.keys() - known.keys():
            name = type(self).__name__
            raise ValueError(f"{name} has no {min(unknown)!r}; it has {', '.join(known)}")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def get_metadata_routing(self) -> Any:
        """With routing on, a pipeline gives `score` a `sample_weight` of None, if it is known."""
        routing = sys.modules["sklearn.utils.metadata_routing"]  # Only scikit-learn calls this.
        request = routing.MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=None)
        return request

    def __sklearn_tags__(self) -> Any:
        """What it takes and gives. Before version 1.6, `_estimator_type` is read instead."""
        utils = sys.modules["sklearn.utils"]  # Only scikit-learn calls this.
        is_classifier, is_matrix = self._estimator_type == "classifier", not self._takes_texts
        return utils.Tags(
            self._estimator_type,
            utils.TargetTags(required=is_classifier),
            classifier_tags=utils.ClassifierTags() if is_classifier else None,
            transformer_tags=None if is_classifier else utils.TransformerTags(preserves_dtype=[]),
            input_tags=utils.InputTags(
                string=not is_matrix,
                two_d_array=is_matrix,
                sparse=is_matrix,
                positive_only=is_matrix,
            ),
        )

    def __repr__(self) -> str:
        defaults = _constructor(type(self)).__kwdefaults__ or {}
        shown = {name: repr(value) for name, value in self.get_params().items()}
        changed = [
            f"{name}={value if len(value) < 80 else value[:60] + '...'}"
            for name, value in shown.items()
            if name not in defaults or value != repr(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"


E = TypeVar("E", bound=Estimator)  # Above the class it would need a string, which is slow.


def parameter_names(cls: type[Estimator]) -> tuple[str, ...]:
    """The names that a class's constructor takes."""
    code = _constructor(cls).__code__
    return tuple(code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount])


def _constructor(cls: type[Estimator]) -> Any:
    """`__init__`, from under any decorators. `inspect` would find it too, but is slow to import."""
    function: Any = cls.__init__
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return function
