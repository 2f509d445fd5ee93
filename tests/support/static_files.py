from servestatic.middleware import ServeStaticMiddleware


class ListedOnce(ServeStaticMiddleware):
    """Each test client sets up the middleware anew, and would list every static file again."""

    listed = None

    def add_files_from_finders(self):
        if ListedOnce.listed is None:
            super().add_files_from_finders()
            ListedOnce.listed = self.files
        self.files = ListedOnce.listed
