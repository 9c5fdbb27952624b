"""Which package a Python import comes from. Literals only: hooks load this."""

# Imports whose package has another name.
RENAMED = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "Bio": "biopython",
    "cairo": "pycairo",
    "Crypto": "pycryptodome",
    "Cryptodome": "pycryptodomex",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "decouple": "python-decouple",
    "discord": "discord.py",
    "dns": "dnspython",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "pymupdf",
    "gi": "pygobject",
    "git": "gitpython",
    "github": "pygithub",
    "gitlab": "python-gitlab",
    "google.protobuf": "protobuf",
    "googleapiclient": "google-api-python-client",
    "grpc": "grpcio",
    "jose": "python-jose",
    "jwt": "pyjwt",
    "kafka": "kafka-python",
    "ldap": "python-ldap",
    "magic": "python-magic",
    "mpl_toolkits": "matplotlib",
    "multipart": "python-multipart",
    "MySQLdb": "mysqlclient",
    "nacl": "pynacl",
    "OpenGL": "pyopengl",
    "OpenSSL": "pyopenssl",
    "PIL": "pillow",
    "pkg_resources": "setuptools",
    "pptx": "python-pptx",
    "psycopg2": "psycopg2-binary",
    "rest_framework": "djangorestframework",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "slugify": "python-slugify",
    "socketio": "python-socketio",
    "telegram": "python-telegram-bot",
    "usb": "pyusb",
    "websocket": "websocket-client",
    "wx": "wxpython",
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}

# Well-known packages that are imported under their own name.
SAME_NAME = {
    "python": (
        "aiofiles aiohttp alembic altair anthropic anyio arrow asyncpg bcrypt black bokeh boto3 "
        "botocore build cachetools celery certifi cffi chardet click colorama coverage "
        "cryptography cython dask datasets django docker duckdb faker fastapi flake8 flask "
        "freezegun gevent gunicorn h5py httpx hypothesis ipykernel ipython isort jax jinja2 joblib "
        "jsonschema keras loguru lxml markdown matplotlib mypy networkx nltk numba numpy openai "
        "openpyxl orjson packaging pandas paramiko pexpect playwright plotly polars psutil psycopg "
        "pyarrow pydantic pydantic-settings pygame pygments pylint pymongo pymysql pyperclip pypdf "
        "pytest pytest-asyncio pytest-cov pytz redis regex reportlab requests rich ruff scipy "
        "scrapy seaborn selenium setuptools shapely six spacy sphinx sqlalchemy starlette "
        "statsmodels streamlit structlog sympy tabulate tenacity tensorflow termcolor textual "
        "tiktoken toml tomli torch torchvision tornado tox tqdm transformers twine typer "
        "typing-extensions urllib3 uvicorn watchdog websockets werkzeug wheel xarray xgboost xlrd"
    ),
    "node": (
        "axios body-parser chalk cheerio commander cors date-fns dayjs debug dotenv eslint express "
        "fastify fs-extra glob helmet jest js-yaml jsonwebtoken lodash minimist mocha moment "
        "mongoose morgan mysql2 next node-fetch pg prettier puppeteer react react-dom redis rxjs "
        "semver sharp socket.io typescript uuid vite vitest vue webpack ws yargs zod"
    ),
}

# For each language: how it reports a missing import, who installs, and where a project declares.
LANGUAGES = {
    "python": (
        r"No module named '?([\w.]+)",
        "pip uv poetry pipenv pdm conda mamba",
        "pyproject.toml setup.cfg setup.py Pipfile environment.yml requirements.txt "
        "requirements.in requirements-dev.txt requirements-test.txt dev-requirements.txt "
        "requirements/base.txt requirements/dev.txt",
    ),
    "node": (
        r"Cannot find (?:module|package) '((?:@[\w.-]+/)?\w[\w.-]*)",
        "npm pnpm yarn bun",
        "package.json",
    ),
}
