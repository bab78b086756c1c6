from django.contrib.auth.models import Permission, User
from django.db import models


class Book(models.Model):
    title = models.CharField(max_length=80)
    shelf = models.CharField(max_length=20)
    on_loan = models.BooleanField()
    price = models.DecimalField(max_digits=5, decimal_places=2)
    summary = models.TextField()

    def __str__(self):
        return self.title


def fill():
    clerk = User.objects.create_user("clerk", password="clerk-password", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(content_type__app_label="library"))
    for number in range(1, 26):
        Book.objects.create(
            title=f"Volume {number}",
            shelf=("Atlases", "Novels", "Poems", "Recipes")[number % 4],
            on_loan=number % 3 == 0,
            price="12.00",
            summary=f"A good read. MARK-book-{number}",
        )
