from .drawn import draw_scenes as draw_scenes
from .formation import Formation as Formation
from .formation import load_formation as load_formation
from .learning import learn_formation as learn_formation
from .played import Attacks as Attacks
from .playing import play_attack as play_attack
from .state import Host as Host
from .tuning import tune as tune
