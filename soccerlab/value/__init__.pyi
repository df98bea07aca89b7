from .fitting import adapt_value_model as adapt_value_model
from .fitting import fit_value_model as fit_value_model
from .model import ValueModel as ValueModel
from .model import load_value_model as load_value_model
from .model import position_value as position_value
from .model import rate_positions as rate_positions
