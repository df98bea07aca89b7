from .page import PAGE_ENDINGS as PAGE_ENDINGS
from .page import report_page as report_page
from .page import write_report as write_report
