#include "crawler/web/url.hpp"
